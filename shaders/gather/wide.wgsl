alias Item = vec2u;
