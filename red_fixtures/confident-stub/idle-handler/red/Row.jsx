export const Row = ({ row, edit }) => <button onClick={() => console.log("edit", row)}>Edit</button>; // <- finding
