class Invoices {
    ResponseEntity<Void> archiveInvoice(long number) {
        try {
            store.archive(number);
        } catch (Exception e) { // <- finding
            log.error("archiving failed", e);
        }
        return ResponseEntity.ok().build();
    }
}
