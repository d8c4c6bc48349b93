package shop

const Rate = 21
