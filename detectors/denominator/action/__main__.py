import os
import sys

from denominator.action.inputs import TOKEN_VARIABLE
from denominator.action.main import main
from denominator.evidence.interruption import interruptible
from denominator.file_names import restart_if_names_are_ascii

if __name__ == "__main__":
    restart_if_names_are_ascii()
    job_environ = dict(os.environ)
    # The contract's commands get the job's variables. Our own Python children must not import from the judged tree.
    for name in job_environ:
        if name.startswith("PYTHON") or name == TOKEN_VARIABLE:
            del os.environ[name]
    if "--token-on-stdin" in sys.argv:
        job_environ[TOKEN_VARIABLE] = sys.stdin.read()
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    with interruptible():
        sys.exit(main(job_environ))
