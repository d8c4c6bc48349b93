set -e
./gradlew build --no-daemon
