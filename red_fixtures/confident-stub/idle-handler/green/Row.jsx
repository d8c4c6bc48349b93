export const Row = ({ row, edit }) => <button onClick={() => edit(row)}>Edit</button>;
