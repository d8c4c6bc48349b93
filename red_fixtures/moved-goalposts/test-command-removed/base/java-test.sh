set -e
mvn test
