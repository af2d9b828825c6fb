# Bash completion for Lockstep. For a program of your own: complete -o default -F _lockstep my_sim
# shellcheck shell=bash

_lockstep() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
  if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace; fi
}

complete -o default -F _lockstep lockstep
