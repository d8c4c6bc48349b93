set -e
mvn verify -DskipTests
