"""Invented secrets, and command lines with `{}` in place of a password."""

SECRET = "Zq7Xv2Kd9Lm4Tb8W"
SECRET_WITH_SYMBOLS = "wJ4r/Xn7+K2m&Qz9<bP5=Rf'Y8"


COMMANDS = [
    "curl -u ci:{} https://a.example",
    "Command 'curl -sSu ci:{} https://a.example' returned 22",
    "curl -X POST -H 'Accept: a; b' \\\n  --user \"ci:{}\" 'https://a.example?a=1&b=2'",
    "curl --proxy-user=ci:{} https://a.example",
    "/usr/bin/mysql -uroot -p{} evals",
    "mysqldump -h db -p'{}' evals",
    'sh -c "mariadb -p{}"',
    "docker login -u ci -p {} registry.example",
    "az login --service-principal -u ci -p {}",
    "echo {} | docker login -u ci --password-stdin",
    "sshpass -p {} ssh -p 22 ci@host",
    "redis-cli -h cache -a {} ping",
    "mongosh -u ci -p {}",
    "sqlcmd -S db -U sa -P {}",
    "ldapsearch -D cn=ci -w {}",
    "smbclient //host/share -U ci%{}",
    "openssl enc -aes256 -pass pass:{}",
    "keytool -list -storepass {}",
    "htpasswd -bc users ci {}",
    "sqlplus ci/{}@db",
    "deploy --db-password '{}' --verbose",
    "aws configure set aws_secret_access_key {}",
    "Command '['curl', '-u', 'ci:{}', 'https://a.example']' returned non-zero exit status 22.",
    '{{"log": "[\\"docker\\", \\"login\\", \\"-p\\", \\"{}\\"]"}}',
    "é\\ncurl -u ci:{}\\nnext",
    "CREATE USER ci IDENTIFIED BY '{}';",
]
