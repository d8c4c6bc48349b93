set -e
mvn verify
