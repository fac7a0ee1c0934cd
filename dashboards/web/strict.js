/* The build puts this first, and then every script in the folders here. They share one scope:
 * each names what it offers the others, and does nothing until the page has loaded. */
"use strict";
