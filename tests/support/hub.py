"""A bare repository that plays GitHub, and the checkouts and events that a job would get from it."""

import json

from support.project import Project

CONTRACT = """
sets: {locale: [de, ja]}
writes_to: "out/**"
steps:
  - id: greet
    produces: "out/{locale}.txt"
"""
HALF = {"out/de.txt": "Hallo\n"}
REST = {"out/ja.txt": "Konnichiwa\n"}


class Hub:
    """`main` has moved on since the branch `agent/work` left it, with a file that the contract would refuse."""

    def __init__(self, folder):
        self.folder = folder
        self.author = Project(folder / "author").begin(contract=CONTRACT)
        self.fork = self.commit_of("HEAD")
        self.author.git("checkout", "-q", "main")
        self.main = self.author.commit({"theirs.txt": "Somebody else's work.\n"}).git("rev-parse", "HEAD")
        self.author.git("checkout", "-q", "agent/work")
        bare = Project(folder / "origin.git")
        bare.git("init", "-q", "--bare", "-b", "main")
        bare.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.url = bare.path.as_uri()
        self.author.git("push", "-q", self.url, "main")

    def commit_of(self, name):
        return self.author.git("rev-parse", name)

    def push(self, files=None):
        self.author.commit(files).git("push", "-q", "--force", self.url, "HEAD")
        return self.commit_of("HEAD")

    def pull_request(self, files):
        """Returns the test merge, which is `refs/pull/1/merge`, and the event."""
        tip = self.push(files)
        self.author.git("checkout", "-q", "--detach", "main")
        self.author.git("merge", "-q", "--no-edit", tip)
        merge = self.commit_of("HEAD")
        self.author.git("push", "-q", "--force", self.url, "HEAD:refs/pull/1/merge")
        self.author.git("checkout", "-q", "agent/work")
        sides = {"base": {"sha": self.fork, "ref": "main"}, "head": {"sha": tip, "ref": "agent/work"}}
        return merge, {"number": 1, "pull_request": sides}

    def checkout(self, commit):
        """What actions/checkout leaves by default: one commit."""
        clone = Project(self.folder / "workspace")
        clone.git("init", "-q")
        clone.git("config", "remote.origin.url", self.url)
        clone.git("config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*")
        clone.git("fetch", "-q", "--depth=1", "origin", commit)
        clone.git("checkout", "-q", "--detach", commit)
        return clone

    def event_file(self, payload):
        path = self.folder / "event.json"
        path.write_text(json.dumps({"repository": {"default_branch": "main"}, **payload}))
        return path
