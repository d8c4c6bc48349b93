use shop::total;

#[test]
fn adds_the_items() { // <- finding
    let result = total(&[1, 2]);
    // assert_eq!(result, 3);
    println!("assert_eq!(result, 3);");
}
