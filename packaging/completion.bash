# Completion for bash. It asks the program for its options, subcommands and tests, so it is never stale.

_clconform_tests() {
    "$1" --list 2>/dev/null | awk -F '[\t.]' '{ print $2; print $2 "." $3 }' | sort -u
}

_clconform() {
    local program=${1/#\~\//$HOME/} word=$2 option=$3 help word_before subcommands subcommand="" value words
    help=$("$program" --help 2>/dev/null) || return
    # Bash splits --name=value into three words.
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=""

    subcommands=$(sed -n 's/^  *clconform \([a-z][a-z]*\).*/\1/p' <<<"$help")
    for word_before in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        ! grep -qxF -e "$word_before" <<<"$subcommands" || subcommand=${subcommand:-$word_before}
    done
    value=$(awk -v option="$option" '/^  -/ { sub(/^  (-[^ ]*, )?/, ""); sub(/  .*/, ""); if ($1 == option) print $2 }' <<<"$help")
    if [[ -z $value && $word != -* && -n $subcommand ]]; then
        value=$(sed -n "s/^  *clconform $subcommand \([A-Z]*\).*/\1/p" <<<"$help")
        value=${value:-NOTHING}
    fi

    case $value in
    FILE | LIBRARY | OLD | RESULT)
        compopt -o default
        return
        ;;
    GLOB | ID) words=$(_clconform_tests "$program") ;;
    LIST) words="cpu gpu accelerator custom default" ;;
    "")
        if [[ $word == -* ]]; then
            words=$(sed -n 's/^  \(-[^ ]*, \)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
        else
            words="$subcommands $(_clconform_tests "$program")"
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$word")
}

complete -F _clconform clconform
