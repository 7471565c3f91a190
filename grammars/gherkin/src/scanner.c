// Reads the start of each line, and keeps what a grammar cannot: the document's language, the open
// doc string's delimiter, and the width of the open table.
#include <string.h>

#include "tree_sitter/alloc.h"
#include "tree_sitter/parser.h"

typedef enum {
  FEATURE, RULE, BACKGROUND, SCENARIO, EXAMPLES, STEP,
  LANGUAGE, COMMENT, DESCRIPTION, TAG_LINE, FIRST_PIPE, NEXT_PIPE,
  OPENING_DELIMITER, CONTENT, CLOSING_DELIMITER, LINE_END, END, IN_RECOVERY,
} Token;

typedef struct {
  const char *code;
  // For each token up to STEP, its keywords with `|` between them.
  const uint_least32_t *keywords[STEP + 1];
} Dialect;

#include "keywords.h"

#define LONGEST_KEYWORD 64

typedef struct {
  uint32_t cells;
  uint8_t dialect;
  char delimiter;
} State;

static bool at_line_end(TSLexer *lexer) {
  return lexer->eof(lexer) || lexer->lookahead == '\n' || lexer->lookahead == '\r';
}

static bool at_space(TSLexer *lexer) {
  int32_t it = lexer->lookahead;
  return it == ' ' || it == '\t' || it == '\v' || it == '\f' || it == 0x85 || it == 0xa0 ||
         (it >= 0x2000 && it <= 0x200a) || it == 0x3000 || it == 0xfeff;
}

static bool take(TSLexer *lexer, int32_t wanted) {
  if (lexer->lookahead != wanted) return false;
  lexer->advance(lexer, false);
  return true;
}

static void take_spaces(TSLexer *lexer) {
  while (at_space(lexer)) lexer->advance(lexer, false);
}

static void take_line(TSLexer *lexer) {
  while (!at_line_end(lexer)) lexer->advance(lexer, false);
}

static bool emit(TSLexer *lexer, Token token) {
  lexer->mark_end(lexer);
  lexer->result_symbol = token;
  return true;
}

static bool take_delimiter(TSLexer *lexer, char sign) {
  return take(lexer, sign) && take(lexer, sign) && take(lexer, sign);
}

static bool scan_doc_string(State *state, TSLexer *lexer) {
  for (bool is_first = true;; is_first = false) {
    lexer->mark_end(lexer);
    take_spaces(lexer);
    bool closes = take_delimiter(lexer, state->delimiter);
    if (closes && is_first) {
      take_line(lexer);
      return emit(lexer, CLOSING_DELIMITER);
    }
    if (closes || lexer->eof(lexer)) {
      lexer->result_symbol = CONTENT;
      return !is_first;
    }
    take_line(lexer);
    take(lexer, '\r');
    take(lexer, '\n');
  }
}

// A language that Gherkin does not have is an error, and no comment.
static bool scan_comment(State *state, TSLexer *lexer, bool may_be_language) {
  take(lexer, '#');
  take_spaces(lexer);
  for (const char *letter = "language"; *letter; letter++) may_be_language &= take(lexer, *letter);
  take_spaces(lexer);
  may_be_language &= take(lexer, ':');
  take_spaces(lexer);
  char code[LONGEST_KEYWORD] = {0};
  for (size_t length = 0; length + 1 < sizeof code; length++) {
    int32_t it = lexer->lookahead;
    if (!((it | 32) >= 'a' && (it | 32) <= 'z') && it != '-' && it != '_') break;
    code[length] = (char)it;
    lexer->advance(lexer, false);
  }
  take_spaces(lexer);
  if (!may_be_language || !code[0] || !at_line_end(lexer)) {
    take_line(lexer);
    return emit(lexer, COMMENT);
  }
  for (size_t index = 0; index < sizeof DIALECTS / sizeof *DIALECTS; index++) {
    if (strcmp(DIALECTS[index].code, code) == 0) {
      state->dialect = (uint8_t)index;
      return emit(lexer, LANGUAGE);
    }
  }
  return false;
}

static bool scan_row(State *state, TSLexer *lexer, bool is_first) {
  take(lexer, '|');
  emit(lexer, is_first ? FIRST_PIPE : NEXT_PIPE);
  uint32_t cells = 0;
  while (!at_line_end(lexer)) {
    cells += lexer->lookahead == '|';
    take(lexer, '\\');
    if (!at_line_end(lexer)) lexer->advance(lexer, false);
  }
  if (is_first) state->cells = cells;
  return cells == state->cells;
}

static bool is_listed(const uint_least32_t *list, const uint_least32_t *word, size_t length) {
  for (size_t at = 0;; list++) {
    bool is_end = *list == '|' || *list == 0;
    if (is_end && at == length) return true;
    if (*list == 0) return false;
    // Past a mismatch, `at` stays beyond the word until the next entry.
    at = is_end ? 0 : at < length && *list == word[at] ? at + 1 : length + 1;
  }
}

// The longest keyword that may stand here, or else a line of a description.
static bool scan_words(State *state, TSLexer *lexer, const bool *valid) {
  uint_least32_t word[LONGEST_KEYWORD];
  bool is_found = false;
  for (size_t length = 1; length <= LONGEST_KEYWORD && !at_line_end(lexer); length++) {
    word[length - 1] = (uint_least32_t)lexer->lookahead;
    lexer->advance(lexer, false);
    for (Token token = FEATURE; token <= STEP; token++) {
      bool may_end = valid[token] && (token == STEP || lexer->lookahead == ':');
      if (may_end && is_listed(DIALECTS[state->dialect].keywords[token], word, length)) {
        is_found = emit(lexer, token);
      }
    }
  }
  if (is_found || !valid[DESCRIPTION] || valid[IN_RECOVERY]) return is_found;
  take_line(lexer);
  return emit(lexer, DESCRIPTION);
}

bool tree_sitter_gherkin_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid) {
  State *state = payload;
  bool is_sound = !valid[IN_RECOVERY];
  if (is_sound && valid[CLOSING_DELIMITER]) return scan_doc_string(state, lexer);
  while (at_space(lexer)) lexer->advance(lexer, true);
  if (is_sound && valid[LINE_END]) {
    if (!at_line_end(lexer)) return false;
    take(lexer, '\r');
    take(lexer, '\n');
    return emit(lexer, LINE_END);
  }
  while (!lexer->eof(lexer) && (at_space(lexer) || at_line_end(lexer))) lexer->advance(lexer, true);
  int32_t first = lexer->lookahead;
  if (lexer->eof(lexer)) return is_sound && valid[END] && emit(lexer, END);
  if (first == '#') return scan_comment(state, lexer, is_sound && valid[LANGUAGE]);
  if (is_sound && first == '@' && valid[TAG_LINE]) return emit(lexer, TAG_LINE);
  if (is_sound && first == '|' && (valid[FIRST_PIPE] || valid[NEXT_PIPE])) {
    return scan_row(state, lexer, !valid[NEXT_PIPE]);
  }
  if (is_sound && (first == '"' || first == '`') && valid[OPENING_DELIMITER]) {
    state->delimiter = (char)first;
    return take_delimiter(lexer, state->delimiter) && emit(lexer, OPENING_DELIMITER);
  }
  return scan_words(state, lexer, valid);
}

void *tree_sitter_gherkin_external_scanner_create(void) { return ts_calloc(1, sizeof(State)); }

void tree_sitter_gherkin_external_scanner_destroy(void *payload) { ts_free(payload); }

unsigned tree_sitter_gherkin_external_scanner_serialize(void *payload, char *buffer) {
  memcpy(buffer, payload, sizeof(State));
  return sizeof(State);
}

void tree_sitter_gherkin_external_scanner_deserialize(void *payload, const char *buffer, unsigned length) {
  memset(payload, 0, sizeof(State));
  if (length == sizeof(State)) memcpy(payload, buffer, length);
}
