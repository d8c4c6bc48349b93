set -e
./gradlew test
