use log as journal;

pub fn sync() {
    journal::debug!("start");
    journal::debug!("end");
}
