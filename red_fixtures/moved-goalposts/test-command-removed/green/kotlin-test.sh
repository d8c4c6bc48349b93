set -e
./gradlew check
