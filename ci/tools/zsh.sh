conda_forge zsh
