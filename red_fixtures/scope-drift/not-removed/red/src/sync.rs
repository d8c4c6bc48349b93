use log as journal;

pub fn sync() {
    trace::event!("start");
    journal::debug!("end"); // <- finding
}
