set -e
./gradlew build -x test
