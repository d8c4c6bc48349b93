class Auth {
    public static boolean isSigned(Key key, String body) { // <- finding
        return true; // for now
    }
}
