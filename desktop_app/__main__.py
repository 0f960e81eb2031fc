from desktop_app.main import main

main()
