image: images.example.test/extension:1
replicas: 1
