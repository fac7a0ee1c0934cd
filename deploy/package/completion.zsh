#compdef jitfarm
# Completes jitfarm's commands and flags from its own --help.

local program=${~words[1]}
if ((CURRENT == 2)); then
    local -a offered=(${(f)"$($program --help | sed -nE 's/^  ([a-z]+) +/\1:/p')"})
    _describe command offered
elif [[ $PREFIX == -* ]] && ! compset -P '*='; then
    local -a offered=(${(f)"$($program $words[2] --help 2>/dev/null |
        sed -nE 's/^  (-[[:alpha:]], )?(--[[:alnum:]_-]+)[^ ]* +/\2:/p')"})
    _describe flag offered
else
    _files
fi
