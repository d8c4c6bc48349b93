class Leaves {
    Finding diagnose(byte[] photo) throws InterruptedException {
        Thread.sleep(2000);
        return model.classify(photo);
    }
}
