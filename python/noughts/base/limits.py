"""Every limit on size and work. Past one, noughts refuses, or samples, and says so."""

# Boards and their graphs. A count of positions is the number of ways that the marks can lie.
LONGEST_SIDE = 20
GRAPH_POSITIONS = 12_000_000  # 16 cells, or 4x5 with gravity
CHEAP_GRAPH_POSITIONS = 200_000  # 12 cells: a table of them takes a few megabytes
LARGE_TABLES_KEPT = 6  # each takes up to 250 MB

# Searches.
SOLVER_CELLS = 64
SOLVER_ENTRIES = 1 << 24  # in its table, 16 bytes each
SOLVER_ENTRIES_WITH_GRAPH = 1 << 21  # a game whose graph fits has too few positions to need more
SOLVER_STEPS = 200_000_000  # positions for one question, unless the caller says otherwise
PERFECT_STEPS = 50_000_000  # for a move of the perfect agent
EXPERT_STEPS = 100_000  # for a move of the expert agent
GLANCE_STEPS = 2_000_000  # for a hint, or for a move in a review or on a losing line
FEEDBACK_STEPS = 8_000_000  # for a lost game on a student's page
REVIEW_STEPS = 100_000_000  # for all the games of a review
PUZZLE_STEPS = 10_000  # for a move of a position that may join a quiz
PUZZLE_STAGE_WORK = 700  # times as many, for all such positions of one stage of the game
LESSON_STEPS = 400  # in a solved data set, for each ply of each game that it is drawn from
AUDIT_BUDGET = 1_000_000  # positions that an audit asks about in a seat, past the graph's limit
DUELS = 4  # games against the solver with which an audit begins there
AUDIT_SECONDS = 60  # of an agent's own time in a seat there, unless a budget or n_games is given
SHORTENING_SECONDS = 10  # of those, once a lost game is in hand and only a shorter one is sought
NARROW_WALK = 8  # positions in a ply, up to which a pairing is followed there with no budget
STUDY_CELLS = 5_000_000  # a study's default budget there, times the board's cells
WALK_CELLS = 5_000_000_000  # a budget's positions times the board's cells
MINIMAX_LEAVES = 20_000_000
CHOOSER_LEAVES = 3_000_000
MCTS_NODES = 50_000_000
GUIDED_SEARCH_EDGES = 1 << 24  # 16 bytes each

# Following a function's dice. The limits on one call are in agents/foreign/dice.py and r/R/dice.R,
# which are loaded without the package.
DICE_OUTCOMES = 1000  # calls for one board
DICE_COMBINATIONS = 10_000  # the product of one call's sides, which shows a shuffle or a retry loop

# Trying other conventions, unasked, on a function that has failed.
ADVICE_SECONDS = 3  # of computing
ADVICE_SLOW_CPU_SECONDS = 0.05  # a call that computes for longer is slow
ADVICE_SLOW_SECONDS = 0.3  # or by the clock, on which even a quick call may wait its turn
ADVICE_SLOW_CALLS = 10
ADVICE_CALLS_IN_A_ROW = 4  # that are slow, or that wait, as for a service that may charge

# Examining someone's code. The limits on what it can reach are in agents/foreign/reach.py.
LOAD_SECONDS = 60  # for running its file
BOARDS_REPEATED = 20_000  # asked about a second time; past that, a sample of them
CALLS_IN_ORDER = 200_000  # in a seat, for playing every game of code that keeps state
GAMES_REPEATED = 5_000  # of those, played a second time
STATE_GAMES = 20  # that show whether sampled code can play many games side by side
TABULATING_THREADS = 256
WHOLE_GAMES_WATCHED = 3  # in a seat, for state that rules out a quiz or an opening in marking
QUIZ_CALLS_WATCHED = 10  # for state, before a quiz
MODULE_CELLS = 50_000  # in one batch for a PyTorch module, whose layers may be wide
RANKING_BOARDS = 4000  # on which a model's or a table's possible conventions are ranked

# Programs that play by a protocol. The time for a move is the user's to set.
PROGRAM_SECONDS = 86_400  # the most that it may be set to
PROGRAM_START_SECONDS = 10  # at least, for its first answer
PROGRAM_GRACE_SECONDS = 1  # for a Gomocup brain: past its time, to restart and to end
PROGRAM_LINES = 100_000  # printed before one answer
LINE_BYTES = 1 << 20  # in one line from any child process
PROGRAM_CHECKS = 60  # boards asked about again, when it is declared exact
PROGRAM_SILENCES = 3  # timeouts without ever answering, after which it stops the work

# Games and results.
GAMES_BYTES = 4_000_000_000  # held in memory
POSITION_CELLS = 2_000_000_000  # in a table of positions
MISTAKES_LISTED = 100_000  # random play on 4x4 has millions; all are counted
QUIZ_POSITIONS = 100_000  # different ones
GAMES_COMPARED = 100_000  # to count the distinct games of a sample
OPENING_CELLS = 50_000_000  # of the boards that listing every opening holds at once
SWEEP_RUNS = 100_000
LENGTH_GAMES = 10_000  # that a study plays for its figure of the games' lengths
SCHEDULER_SECONDS = 10  # for a Dask scheduler to answer

# Training.
NETWORK_WEIGHTS = 50_000_000
ACTIVATIONS = 200_000_000  # in one batch
MULTIPLICATIONS = 2e15  # about a day of one core's time
EVALUATOR_FEATURES = 500_000_000  # 2 GB as float32
TURN_CELLS = 100_000_000  # 0.8 GB as features
SELF_PLAY_CELLS = 50_000_000
SEARCH_TRAINING_CELLS = 400_000_000  # 12 bytes each
SOLVED_POSITIONS = 10_000_000  # about 300 bytes each while they are gathered
TAUGHT_BUDGET = 5_000_000  # positions in a search for a taught network's losing lines, by default
SVC_ROWS = 20_000  # its time grows with their square, and it cannot be interrupted

# Files.
SAVED_BYTES = 4_500_000_000  # a saved file, unpacked
R_COPY_BYTES = 20_000_000  # of a table that R keeps; a larger one is quicker to compute again
FILE_BYTES = 500_000_000
MARKUP_BYTES = 250_000_000  # JSON or a worksheet, which take far more room in memory
PICKLE_BYTES = 250_000_000
PICKLE_GROWTH = 50  # its items, with whatever it shares counted at each use, for each byte
PICKLE_DEPTH = 20  # containers inside one another
PICKLE_COLLISIONS = 100  # keys of one dict that have the same hash
PYTORCH_START_BYTES = 100_000  # looked at, to tell how a file is loaded
FILE_ROWS = 20_000_000
BAD_ROWS_LISTED = 1000  # all are counted
FILE_COLUMNS = 2_000
FILE_CELLS = 250_000_000

# Marking. A submission's own limits on time, memory and size are the marker's to set.
# That on the length of an answer is in marking/running/child.py, which is run without the package.
CLASS_BYTES = 4_000_000_000  # a class's files, unpacked
CLASS_FILES = 200_000
SUBMISSION_FILES = 5_000
STUDENT_NAME_BYTES = 200  # as a page is named after it
SCRATCH_BYTES = 100_000_000  # with less free, no error is blamed on a student
SETTINGS_BYTES = 1_000_000  # a course's file
GRADEBOOK_BYTES = 20_000_000  # a course site's export
CELL_CHARACTERS = 200_000  # a longer cell of a notebook is taken as plain Python
INTERPRETER_SECONDS = 60  # for a course's Python to tell its version
CHILD_START_SECONDS = 60  # for a submission's process to start, before its code is loaded
SEAT_PROOF_SECONDS = 300  # for a proof in one seat, where there are rounds to play too
GRADESCOPE_SPARE_SECONDS = 150  # for starting up, the games in progress and the feedback
ROUND_RESTARTS = 100  # in a submission's matches and quiz, of which a broken limit takes two
LEAGUE_GAMES = 400  # for each student, so a large class has fewer openings
LEAGUE_OPENINGS = 5  # but no fewer than this
NESTED_ZIPS = 3  # one inside another, in a submission

# Pages.
PLAYABLE_POSITIONS = 200_000  # a page of about 1.5 MB
VIEWER_GAMES = 50  # of a record, in one game viewer
PRINTED_GAMES = 20  # of those, in its place on paper
LINE_TRIES = 20  # games that show how often an agent that is not exact follows a losing line
QUICKLY_PLAYABLE_POSITIONS = 20_000  # in a report, or for an agent that is not exact
