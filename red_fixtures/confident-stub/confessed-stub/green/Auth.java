class Auth {
    public static boolean isSigned(Key key, String body) {
        return key.verify(body); // one key for now
    }
}
