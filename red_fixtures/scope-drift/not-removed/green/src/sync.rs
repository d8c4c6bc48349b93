use log as journal;

pub fn sync() {
    trace::event!("start");
    trace::event!("end");
}
