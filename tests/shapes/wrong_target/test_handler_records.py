"""A handler that fetches a record, changes it and must save it, in each language."""

import pytest

from denominator.shapes.wrong_target.handlers import judge_handlers
from support.source import verdicts

HOLDS, MISSES, DOUBTED = ([f"{status} handler-misses-target"] for status in ("pass", "fail", "warn"))
SOURCES = {
    "py": """
class Rooms:
    def __init__(self, room_store, session):
        self.room_store = room_store
        self.session = session
    def close(self, key):
        room = self.room_store.get(key)
        BODY
    def update(self, room):
        return (self.room_store
            .save(room))
    def extend(self):
        return self.room_store.get(1)
""",
    "ts": """
export class Rooms {
  constructor(private roomStore: Rooms) {}
  async close(key: string) {
    const room = await this.roomStore.findOne({ key });
    BODY
  }
  private update(room: Room) { return this.roomStore
    .save(room); }
  private extend() { return this.roomStore.findOne(1); }
}""",
    "go": """
package app
type Rooms struct { roomStore Keeper }
func (s *Rooms) close(key string) error {
    room, err := s.roomStore.Get(key)
    BODY
    return err
}
func (s *Rooms) update(room *Room) error { return s.roomStore.
    Save(room) }
func (s *Rooms) extend() (*Room, error) { return s.roomStore.Get("a") }
""",
    "java": """
class Rooms {
    private Keeper roomStore;
    public void close(long key) {
        Room room = roomStore.findById(key)
            .orElseThrow(() -> new Missing(key));
        BODY
    }
    private void update(String name) { log.info(name); }
    private Room update(Room room) { return this.roomStore
        .save(room); }
    private void update(int floor) { log.info(floor); }
    private Room extend() { return roomStore.findById(1); }
}""",
    "kt": """
class Rooms(private val roomStore: Keeper) {
    fun close(key: Long) {
        val room = roomStore.findByIdOrNull(key) ?: throw Missing(key)
        BODY
    }
    private fun update(name: String) = println(name)
    private fun update(room: Room) = roomStore
        .save(room)
    private fun update(floor: Int) = println(floor)
    private fun extend() = roomStore.findById(1)
}""",
    "rs": """
struct Rooms { room_store: Keeper }
impl Rooms {
    pub async fn close(&self, key: u32) -> Result<(), Error> {
        let mut room = self.room_store.get(key).await?.ok_or(Error::Missing)?;
        BODY
        Ok(())
    }
    fn update(&self, room: &Room) -> Result<(), Error> { self.room_store
        .save(room) }
    fn extend(&self) -> Room { self.room_store.get(1) }
}""",
    "swift": """
final class Rooms {
    let roomStore: Keeper
    func close(key: Int) async throws {
        guard var room = try await roomStore.fetch(id: key) else { return }
        BODY
    }
    private func update(_ name: String) { print(name) }
    private func update(_ room: Room) throws { try roomStore
        .save(room) }
    private func extend() -> Room { roomStore.fetch(id: 1) }
}""",
}
OWN = {"py": "self.", "ts": "this.", "go": "s.", "rs": "self."}


def judged(suffix, *statements, edit=("", ""), target="roomStore"):
    end = "\n        " if suffix in ("py", "go", "kt", "swift") else ";\n"
    body = "".join(each.replace("OWN.", OWN.get(suffix, "")) + end for each in statements)
    source = SOURCES[suffix].replace("BODY", body).replace(*edit)
    handlers = [{"symbol": f"rooms.{suffix}::Rooms.close", "writes_to": target}]
    return verdicts(judge_handlers, {f"rooms.{suffix}": source}, handlers=handlers)


@pytest.mark.parametrize("suffix", SOURCES)
@pytest.mark.parametrize("change", ["room.state = CLOSED", "room.setState(CLOSED)", "room.door.state = CLOSED"])
def test_a_changed_record_must_be_saved(suffix, change):
    assert judged(suffix, change) == MISSES
    assert judged(suffix, change, "OWN.update(room)") == HOLDS
    assert judged(suffix, change, "room.save()") == HOLDS


@pytest.mark.parametrize("suffix", SOURCES)
def test_a_private_method_that_only_sounds_like_a_write_is_none(suffix):
    assert judged(suffix, "OWN.extend()") == MISSES


def test_a_session_saves_what_it_loaded():
    assert judged("py", "room.state = CLOSED", "self.session.commit()") == HOLDS
    assert judged("swift", "room.state = CLOSED", "try modelContext.save()") == HOLDS
    for suffix, head in [("java", "public void close"), ("kt", "fun close"), ("java", "class Rooms")]:
        assert judged(suffix, "room.setState(CLOSED)", edit=(head, f"@Transactional\n{head}")) == HOLDS
    read_only = ("public void close", "@Transactional(readOnly = true) public void close")
    assert judged("java", "room.setState(CLOSED)", edit=read_only) == MISSES


def test_a_session_that_someone_else_may_commit_only_warns():
    assert judged("py", "room.state = CLOSED", edit=("close(self, key)", "close(self, key, db: Session)")) == DOUBTED


def test_a_collection_in_memory_hands_out_the_record_itself():
    assert judged("java", "room.setState(CLOSED)", edit=("Keeper", "Map<Long, Room>")) == HOLDS
    assert judged("rs", "room.state = CLOSED", edit=(".get(key)", ".get_mut(key)")) == HOLDS
    assert judged("ts", "room.state = CLOSED", edit=("roomStore", "rooms"), target="rooms") == DOUBTED


def test_a_setter_that_is_awaited_or_belongs_to_a_live_object_writes():
    assert judged("ts", "await room.setGuests([])") == HOLDS
    assert judged("ts", "this.roomStore.getState().setOpen(false)") == HOLDS


def test_a_bound_method_of_the_store_writes_to_it():
    bound = ("self.session = session", "self.put = room_store.save")
    assert judged("py", "self.put(room)", edit=bound) == HOLDS
