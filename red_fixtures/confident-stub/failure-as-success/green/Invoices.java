class Invoices {
    ResponseEntity<Void> archiveInvoice(long number) {
        try {
            store.archive(number);
        } catch (Exception e) {
            return ResponseEntity.internalServerError().build();
        }
        return ResponseEntity.ok().build();
    }
}
