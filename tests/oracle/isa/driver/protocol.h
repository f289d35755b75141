// What passes between the driver and the program that runs the samples.
//
// The program reads oracle_stream, whose numbers have four bytes, the lowest first: the size of an
// image in words, BASE_COUNT images, and then for each trial the sample's address, a base image,
// the number of words that differ from it, and the index and value of each. An address of 0 ends
// it.
//
// It writes a line for each trial: its Ending as a digit, then in hexadecimal the index (3 digits)
// and the four bytes of each word that changed.
#pragma once

enum { BASE_COUNT = 16, WINDOW_BYTES = 512, MAX_IMAGE_WORDS = 2048 };

typedef enum { ENDS_FALLING, ENDS_JUMPING, ENDS_TRAPPING } Ending;
