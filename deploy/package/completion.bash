# shellcheck shell=bash
# Completes jitfarm's commands and flags from its own --help, and leaves file names to bash.

_jitfarm() {
    local program=${1/#\~/$HOME} word=$2 choices
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $word == -* && $3 != = ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -nE 's/^  (-[[:alpha:]], )?(--[[:alnum:]_-]+).*/\2/p')
    else
        return 0
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _jitfarm jitfarm
