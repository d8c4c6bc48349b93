export function Card({ row, edit }: Props) {
  const handleEdit = () => console.log("edit", row); // <- finding
  return <button onClick={handleEdit}>Edit</button>;
}
