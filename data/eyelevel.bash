# Bash completion for eyelevel. It reads the program's own --help, so the two always agree.
_eyelevel() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
    elif [[ $current == -* ]]; then
        words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  [- ]...\(--[a-z0-9-]*\).*/\1/p')
    elif [[ $previous =~ ^--[a-z0-9-]+$ ]]; then
        # In a value such as DEG|source, the words in lower case are typed as they are.
        words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n "s/^ .* $previous \([^ ]*|[^ ]*\) .*/\1/p" | tr '|' '\n' | grep -x '[a-z]*')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$current")
}
complete -o default -F _eyelevel eyelevel
