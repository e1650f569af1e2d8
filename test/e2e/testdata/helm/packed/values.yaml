offered: {port: 5432}
