set -e
./gradlew build
