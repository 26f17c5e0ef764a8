resources: [bases/mail.example.com_mailboxes.yaml]
