#compdef clconform
# It asks the program for its options, subcommands and tests, so it is never stale.

setopt local_options extended_glob
local program=${(Q)words[1]} line value state context state_descr
local -a help options_ subcommands tests match mbegin mend
local -A opt_args operands
program=${program/#\~\//$HOME/}
help=(${(f)"$(_call_program options ${(q)program} --help)"})

local -A actions=(FILE _files LIBRARY _files GLOB '->tests' LIST '(cpu gpu accelerator custom default)')
for line in $help; do
    if [[ $line == (#b)'  '(-[^\ ]##,\ |)(--[a-z-]##)(\ [A-Z/]##|)\ \ ##(*) ]]; then
        value=${match[3]# }
        options_+=("*$match[2]${value:+=}[${match[4]//(#m)[][:\\]/\\$MATCH}]${value:+:${(L)value}:${actions[$value]:- }}")
    elif [[ $line == (#b)\ ##clconform\ ([a-z]##)((\ [A-Z.]##)#)\ ##(*) ]]; then
        subcommands+=("$match[1]:$match[4]")
        operands[$match[1]]=${match[2]# }
    fi
done

_arguments $options_ '*: :->words' && return
if [[ $state == words && -n ${operands[(i)${(b)line[1]}]} && $#line -gt 1 ]]; then
    case $operands[$line[1]] in
    OLD* | RESULT*) _files; return ;;
    ID*) ;;
    *) return 1 ;;
    esac
fi
[[ -n $state ]] || return 1

tests=(${=$(_call_program tests ${(q)program} --list)})
tests+=(${(u)tests%%.*})
local result=1
if [[ $state == words && $#line -le 1 ]]; then
    _describe -t subcommands subcommand subcommands && result=0
fi
_describe -t tests test tests && result=0
return result
