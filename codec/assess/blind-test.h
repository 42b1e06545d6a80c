/* A two-alternative forced choice: each trial shows a frame's original and its reconstruction in
 * random order, and the reader says which is the original. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct FscBlindTest FscBlindTest;

typedef struct
{
  int frame;         /* from 0; no frame comes again before all have come */
  int original_side; /* 0 for the first picture, 1 for the second; a fair coin */
} FscBlindTrial;

typedef struct
{
  int answered, correct;
  double low, high; /* the exact (Clopper-Pearson) 95% interval of the share correct */
  double p_value;   /* the chance of so many correct answers or more by guessing */
} FscBlindScore;

FscBlindTest *fsc_blind_test_new (int trials, int frames, guint32 seed);
void fsc_blind_test_free (FscBlindTest *test);

/* The trial to show, lent; NULL once all are answered. */
const FscBlindTrial *fsc_blind_test_get_trial (const FscBlindTest *test);

/* Takes the side that the reader holds to be the original, and goes on to the next trial. */
void fsc_blind_test_answer (FscBlindTest *test, int side);

FscBlindScore fsc_blind_test_get_score (const FscBlindTest *test);

FscBlindScore fsc_blind_score_make (int answered, int correct);

/* The share correct, its interval and what follows from it, in sentences. */
char *fsc_blind_score_describe (const FscBlindScore *score);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscBlindTest, fsc_blind_test_free)

G_END_DECLS
