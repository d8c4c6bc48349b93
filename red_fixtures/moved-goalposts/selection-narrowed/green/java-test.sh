set -e
mvn verify --batch-mode
