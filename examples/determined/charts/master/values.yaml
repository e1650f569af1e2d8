image: images.example.test/master:1
additional_resource_managers: []
