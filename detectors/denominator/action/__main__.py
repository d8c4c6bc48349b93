import os
import sys

from denominator.action.main import main
from denominator.evidence.interruption import interruptible
from denominator.file_names import restart_if_names_are_ascii

if __name__ == "__main__":
    restart_if_names_are_ascii()
    job_environ = dict(os.environ)
    # The contract's commands get the job's variables. Our own Python children must not import from the judged tree.
    for name in job_environ:
        if name.startswith("PYTHON"):
            del os.environ[name]
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    with interruptible():
        sys.exit(main(job_environ))
