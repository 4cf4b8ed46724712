# shellcheck shell=sh
# The known faults of a test's program are the rules in the .supp file of the same name. A rule that
# is too wide hides new faults, and one that matches nothing hides that a check has gone blind. So
# each must name what fails, and must match. One that ends in "# only on WORD" has to match only on
# a device with that word in its name.

rules=${apps:?}/$(basename "$0" .test).supp
[ -f "$rules" ] || rules=/dev/null

# The launcher names the rules that did not match. The last one never does, and shows that it has.
{ cat "$rules" && echo 'kind=assert kernel=no-such-kernel'; } >known.supp
last_rule=$(wc -l <known.supp)
: >matched

rule_numbers() {
    grep -n '^[a-z]' "$rules" | cut -d : -f 1
}

# note_matches LOG: adds the rules that matched in that run to the file `matched`.
note_matches() {
    sed -n 's/^classert: known\.supp:\([0-9]*\): this rule matched nothing.*/\1/p' "$1" >unmatched
    # The launcher says nothing of a rule whose kind was off.
    for kind in $(sed -n '$s/.*; not looked for: //p' "$1" | tr -d ,); do
        grep -n "^kind=$kind " known.supp | cut -d : -f 1 >>unmatched
    done
    if grep -qx "$last_rule" unmatched; then rule_numbers | grep -vxF -f unmatched >>matched; fi
}

# Ends a test that has rules.
done_testing_rules() {
    device=$("${launch:?}" --name)
    for number in $(rule_numbers); do
        rule=$(sed -n "${number}p" "$rules")
        title="${rules##*/}:$number"
        case $rule in kind=api*) field=message ;; *) field=expression ;; esac
        is "$title names its $field" "$(printf '%s\n' "$rule" | grep -c " $field=")" 1
        word=$(printf '%s\n' "$rule" | sed -n 's/.* # only on //p')
        case $device in
        *"$word"*) ok "$title has matched" grep -qx "$number" matched ;;
        *) skip "$title has matched" "only on $word" ;;
        esac
    done
    done_testing
}
