class Program {
    static void Main() {
        int price = 12;
        System.Console.WriteLine(price);
    }
}
