class Program {
    static void Main() {
        int price = 12;
        System.Console.WriteLine(Limit.Capped(price + 1));
    }
}
