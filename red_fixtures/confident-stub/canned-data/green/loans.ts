export async function fetchLoans(member: string) {
  return api.get(`/members/${member}/loans`);
}
