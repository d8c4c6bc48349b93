set -e
echo ok
