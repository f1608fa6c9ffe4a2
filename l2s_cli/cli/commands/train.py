from l2s_cli.cli.arguments import OptionCommand
from l2s_cli.cli.job import SECTIONS, run_or_serve
from l2s_cli.cli.relevance import affects_train

HELP = """Learn a model from files, or from standard input.

\b
  l2s train clicks.vw --loss_function logistic -q ua -f clicks.model
  l2s train news.vw --oaa 20 --passes 5 -f news.model
  l2s train pos.vw --search 45 --search_task sequence -f pos.model
  l2s train more.vw -i pos.model -f pos.model
"""

command = OptionCommand("train", SECTIONS, run_or_serve, HELP, affects_train)
