// The script of embed.html, which an <iframe> shows.
import { mount } from "./mount.ts";

mount();
