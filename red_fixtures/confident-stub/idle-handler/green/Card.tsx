export function Card({ row, edit }: Props) {
  const handleEdit = () => edit(row);
  return <button onClick={handleEdit}>Edit</button>;
}
