# Bash completion. The options come from the program's own help.
_fractoscope_cli() {
  local current=$2 previous=$3 words
  case $previous in
    --backend) words='auto cuda cpu reference' ;;
    --codec) words='fractal stack' ;;
    --effort) words='fast normal exhaustive' ;;
    --pattern) words='lndp lbp' ;;
    --preset) words='paper cmu' ;;
    --start) words='grey black noise checkerboard' ;;
    *)
      if [[ $current == -* ]]; then
        words=$("$1" "${COMP_WORDS[@]:1:COMP_CWORD > 1}" --help 2>/dev/null |
          sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
      elif ((COMP_CWORD == 1)); then
        words='encode decode verify zoom render grey texture compare assess info find get send bench'
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _fractoscope_cli fractoscope-cli
